"""What menus and keys do. `dipline.ui.actions` gives each its title and key."""
