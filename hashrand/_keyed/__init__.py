"""Pure functions of a key, for any framework: their arguments, shapes and dtypes."""
