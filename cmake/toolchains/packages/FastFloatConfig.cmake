waybill_borrow_headers(FastFloat::fast_float /usr/include/fast_float)
