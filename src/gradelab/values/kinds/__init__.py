"""One module for each kind of value. Any subclass of Kind that is defined here is used."""
