from importlib.metadata import version

RELEASE = version("anthill-arena")
