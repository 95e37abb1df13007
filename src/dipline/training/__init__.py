"""Training the picker. Most modules here import torch, so import them only when a command needs them."""
