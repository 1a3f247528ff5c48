"""`tideline status`: whether all is well. It never opens the warehouse, which a build may hold."""

# In the state folder. Every build saves the first, and each dump a file in the second.
BUILD_FILE = "status.json"
DUMPS_FOLDER = "dumps"
