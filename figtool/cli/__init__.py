"""The command line: the only part that prints or exits.

Each command is the function `command` of its module, which imports its work only when run.
"""
