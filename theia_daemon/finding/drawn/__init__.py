"""What a person sees of a control that no tree tells of. Boxes here are pixels of an image."""
