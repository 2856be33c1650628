"""One module for each rule of the workflow: read its inputs, compute, write its outputs."""
