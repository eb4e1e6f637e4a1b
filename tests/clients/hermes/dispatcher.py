"""Runs in Hermes's environment: a tool call on each line in, and its result on a line out."""

import json
import sys


def main():
    results, sys.stdout = sys.stdout, sys.stderr
    import model_tools
    from tools.terminal_tool import set_approval_callback

    for line in sys.stdin:
        call, asked = json.loads(line), []

        def person(command, description, call=call, asked=asked, **_):
            asked.append(description)
            return call["answer"]

        set_approval_callback(person)
        result = model_tools.handle_function_call(call["tool"], call["args"], task_id="test")
        print(json.dumps({"result": result, "asked": asked}), file=results, flush=True)


if __name__ == "__main__":
    main()
