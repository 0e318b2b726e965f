"""The desktop, the person, the model and the target programs that the tests play."""
