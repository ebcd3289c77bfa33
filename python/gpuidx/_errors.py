"""What the package raises and warns of."""


class Error(Exception):
    """The base of gpuidx's exceptions."""


class LibraryNotFound(Error):
    """One of gpuidx's shared libraries cannot be loaded."""


class CompileError(Error):
    """The IR or an option was rejected."""


class PlanError(Error):
    """The bytes are not a plan that this release can read."""


class UntestedVersion(Error):
    """The front end is missing, or its hooks may differ from those we know."""


class NotOptimized(UserWarning):
    """gpuidx could not serve a kernel or a front end, which runs as it would have."""
