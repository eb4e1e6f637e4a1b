"""The one executor behind /act, /batch and /workflow."""
