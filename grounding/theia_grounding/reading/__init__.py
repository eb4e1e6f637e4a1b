"""Text and controls from pixels. Only the `ocr` worker imports the modules in here."""
