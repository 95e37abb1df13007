name: Windows installer

on:
  workflow_dispatch:
  push:
    tags: ["v*"]
  pull_request:
    paths: ["installer/**", "pyproject.toml", "uv.lock", ".github/workflows/windows-installer.yml"]

permissions:
  contents: read

jobs:
  build:
    runs-on: windows-2022
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install uv
        run: python -m pip install uv
      - name: Install NSIS
        run: |
          choco install nsis --yes --no-progress
          Add-Content $env:GITHUB_PATH "${env:ProgramFiles(x86)}\NSIS"
      - name: Build
        run: python installer/build.py windows
      - name: Write a DLIS file to pick
        run: uv run python installer/example_as_dlis.py dist
      - name: Install, pick and uninstall
        run: ./installer/windows/prove.ps1 dist
      - uses: actions/upload-artifact@v4
        with:
          name: dipline-windows
          path: dist/dipline-*-setup.exe
          if-no-files-found: error
