PDF_DIR := $(CURDIR)/bin/pdfs
PDF_PAGE := /usr/share/doc/valgrind/html/manual-core.html

.PHONY: pdf-check

# Compares PDF text with pdftotext's on files from three producers, and times ten times the pages.
# It needs Debian's chromium, libreoffice-writer, poppler-utils, valgrind, nettle-dev and libtasn1-doc.
pdf-check:
	mkdir -p $(PDF_DIR)
	chromium --headless $$([ $$(id -u) = 0 ] && echo --no-sandbox) --disable-background-networking --user-data-dir=$(PDF_DIR)/profile \
		--print-to-pdf=$(PDF_DIR)/chromium.pdf $(PDF_PAGE)
	soffice --headless --convert-to pdf --outdir $(PDF_DIR) $(PDF_PAGE)
	mv $(PDF_DIR)/manual-core.pdf $(PDF_DIR)/libreoffice.pdf
	zcat /usr/share/doc/nettle-dev/nettle.pdf.gz > $(PDF_DIR)/tex-nettle.pdf
	cp /usr/share/doc/libtasn1-doc/libtasn1.pdf $(PDF_DIR)/tex-libtasn1.pdf
	PDF_DIR=$(PDF_DIR) go test -count 1 -tags poppler -v -run Pdftotext -bench Pages -benchtime 3x ./internal/extract/pdf
