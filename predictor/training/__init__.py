"""From a snapshot folder to a bundle folder. `pipeline.train` is the way in."""
