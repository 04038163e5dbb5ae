complete -o default -C sparkgc sparkgc
