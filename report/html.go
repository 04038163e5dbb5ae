package report

import (
	"bufio"
	"html/template"
	"sync"

	"sparkgc/report/assets"
)

var page = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"style": func() template.CSS { return template.CSS(assets.Style) },
	}).Parse(assets.Page))
})

func renderHTML(w *bufio.Writer, d *Document, _ Style) error { return page().Execute(w, d) }
