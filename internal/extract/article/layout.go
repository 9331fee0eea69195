package article

// What follows uses the place and the type of a line, which tell where class names are generated and say nothing.

// hasColumn reports whether the page sets its text in a column. Without styles every block is as wide as the page.
func (t *tree) hasColumn(model *line) bool {
	width := model.block.Box.Width
	return width > 0 && width*100 < t.root.Box.Width*85
}

// continuesColumn reports whether a paragraph stands in the same column as the model, in the same article.
func (t *tree) continuesColumn(l, model *line, ancestor *block) bool {
	if !t.hasColumn(model) || l.block.Box.X != model.block.Box.X || l.block.Box.Width != model.block.Box.Width {
		return false
	}
	return l.Font == model.Font && l.partBelow(ancestor) == unknown && l.within(isArticleTag) == model.within(isArticleTag) && ancestor.parent != nil
}

// isBesideColumn recognises a box that stands next to the text or floats in it.
func (t *tree) isBesideColumn(l, model *line) bool {
	box, column := l.block.Box, model.block.Box
	if box.Width == 0 || column.Width == 0 || l.kind() == model.kind() || l.isHeading() || l.within(isListedTag) != nil {
		return false
	}
	shared := min(box.X+box.Width, column.X+column.Width) - max(box.X, column.X)
	return shared*100 < column.Width*45 && (l.length > 60 || shared <= 0)
}

// isSmallPrint recognises a caption or a note by type that is smaller than the text's.
func isSmallPrint(l, model *line) bool {
	return l.Font.Size > 0 && l.Font.Size < model.Font.Size*0.9 && l.within(isListedTag) == nil && !l.isHeading()
}
