- action: type
  target: Notes field
  text: no
