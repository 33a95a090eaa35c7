waybill_borrow_headers(Boost::headers /usr/include/boost)
