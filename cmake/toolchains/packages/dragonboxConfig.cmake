waybill_borrow_headers(dragonbox::dragonbox /usr/include/dragonbox-*/dragonbox)
