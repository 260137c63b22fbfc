"""What the Gradio Space and the in-browser page share: the form, the examples and the answers."""
