# The glcluster command.
