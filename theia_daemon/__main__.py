import argparse
import sys

from theia_daemon.serve import serve

parser = argparse.ArgumentParser()
parser.add_argument("command")
parser.add_argument("--port")
sys.exit(serve({"port": parser.parse_args().port}))
