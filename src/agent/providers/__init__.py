"""One file for each wire format. Each only translates, and loads its SDK when it is used."""
