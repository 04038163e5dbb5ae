complete -c sparkgc -a '(env COMP_LINE=(commandline -cp) sparkgc)'
