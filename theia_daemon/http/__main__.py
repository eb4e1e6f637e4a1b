"""`python -m theia_daemon.http` prints the OpenAPI document."""

import json
import sys

from theia_daemon.http.app import create_api
from theia_daemon.http.openapi import describe

sys.stdout.write(json.dumps(describe(create_api()), indent=1) + "\n")
