"""Packer seats and strike-and-dip tables for Dipline."""
