"""The home page: progress, queues and agreement."""
