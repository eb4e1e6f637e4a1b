#!/bin/sh
# What the torch engine's tests need, installed into the project's own environment.
set -eu
python -m pip install --quiet torch==2.13.0 'gguf>=0.17' 'tokenizers>=1'
