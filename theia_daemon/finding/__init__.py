"""Finding controls, elements and windows on the live desktop."""
