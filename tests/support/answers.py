"""Small readers for the daemon's answers."""

import base64
import io

from PIL import Image

from theia_native.geometry import Point


def at(point):
    return {"x": point.x, "y": point.y}


def point_of(answer):
    return Point(answer["x"], answer["y"])


def picture(source):
    """From a response, or from an inline image."""
    data = base64.b64decode(source["data"]) if isinstance(source, dict) else source.content
    return Image.open(io.BytesIO(data))


def problem(response, status, code):
    """The body, once it is seen to be that problem."""
    assert (response.status_code, response.json().get("code")) == (status, code), response.text
    assert response.headers["content-type"] == "application/problem+json"
    body = response.json()
    assert body["status"] == status
    assert body["detail"]
    assert body["remedy"]
    return body
