waybill_borrow_headers(CLI11::CLI11 /usr/include/CLI)
