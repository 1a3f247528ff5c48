from support.shop import new_shop  # noqa: F401
