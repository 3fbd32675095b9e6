"""hanpane inside other libraries' interfaces."""
