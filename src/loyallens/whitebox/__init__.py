"""Where the two models differ inside. None of it decides the verdict."""
