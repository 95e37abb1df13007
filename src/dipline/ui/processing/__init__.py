"""The dialogs that clean an image and show the hole's shape."""
