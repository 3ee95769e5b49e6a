def run(argument, output, log):
    output.write_text("[]")
