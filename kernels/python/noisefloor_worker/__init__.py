"""noisefloor's Python worker. noisefloor-worker(5) describes its protocol."""
