// Package assets holds the HTML report's template and style sheet.
package assets

import _ "embed"

// Page is the template of the whole report.
//
//go:embed page.html
var Page string

// Style is its style sheet.
//
//go:embed style.css
var Style string
