"""The figures of structure: stereonet, roses, fracture sets, walkout plot, dip zones and stress direction."""
