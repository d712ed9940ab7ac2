"""Pictures as lines of Rich segments. Nothing here imports Textual, so the commands draw with it too."""
