"""PDF: from the characters on a page to lines, to their reading order, to paragraphs."""
