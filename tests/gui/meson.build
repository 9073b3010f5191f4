# Tests that need a display.
