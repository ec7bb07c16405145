# `make demo` writes the report of a small recording: examples/spheres.cpp under perf.

.PHONY: demo
demo: $(PROGRAM)
	$(PROGRAM) hotspots examples/spheres.perf.txt.gz --limit 8
	$(PROGRAM) report examples/spheres.perf.txt.gz -o $(BUILD)/demo.html
	@echo "Open $(BUILD)/demo.html in a browser."
