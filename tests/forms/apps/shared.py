"""What the forms have in common. Each writes all its values to the file that it is given."""

import json
import os
import sys

COLOURS = ["Red", "Green", "Blue"]
FLOORS = [f"Floor {number}" for number in range(1, 41)]
FRUITS = ["Apple", "Banana", "Cherry", "Damson", "Elder", "Fig", "Grape", "Lemon", "Mango", "Pear"]
SIZES = ["Small", "Medium", "Large"]
TABS = ["General", "Advanced"]


def report(readers):
    with open(sys.argv[1] + ".new", "w") as file:
        json.dump({name: read() for name, read in readers.items()}, file)
    os.replace(file.name, sys.argv[1])
    return True
