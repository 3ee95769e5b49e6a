"""Published methods, each from its makers' package in an environment without annobench."""
