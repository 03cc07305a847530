"""The conformance scenes on OpenGL: a test of its own, since a build may lack it."""

import sys

import conform

sys.exit(conform.main("gl"))
