# A .deb and a tarball, with the notices of the libraries whose headers are compiled into them.

# waybill_install_notice(NAME PACKAGE_PATTERN) installs the notice that Debian keeps for a library. Elsewhere, set
# WAYBILL_NOTICE_<NAME> to its licence file.
function(waybill_install_notice name package)
  file(GLOB found /usr/share/doc/${package}/copyright)
  list(POP_BACK found notice)
  set(WAYBILL_NOTICE_${name} "${notice}" CACHE FILEPATH "The licence of ${name}")
  if(WAYBILL_NOTICE_${name})
    file(REAL_PATH ${WAYBILL_NOTICE_${name}} notice)
    install(FILES ${notice} DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices RENAME ${name}.txt)
  else()
    message(STATUS "Packages of this build would lack the licence of ${name}. Set WAYBILL_NOTICE_${name}")
  endif()
endfunction()

waybill_install_notice(fast_float libfast-float-dev)
waybill_install_notice(dragonbox libdragonbox-dev)
waybill_install_notice(rapidjson rapidjson-dev)
if(WAYBILL_LINKS)
  waybill_install_notice(boost libboost1.*[0-9]-dev)
  waybill_install_notice(cli11 libcli11-dev)
endif()
if(TARGET inspector_page)
  install(FILES ${PROJECT_BINARY_DIR}/web/node_modules/uplot/LICENSE
    DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices RENAME uplot.txt)
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_VENDOR "The Waybill maintainers")
set(CPACK_PACKAGE_CONTACT "The Waybill maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Programs that link the static library link these too.
get_property(linked GLOBAL PROPERTY WAYBILL_COMPRESSION_PACKAGES)
if(WAYBILL_TLS)
  list(APPEND linked libssl-dev)
endif()
if(WAYBILL_NATS)
  list(APPEND linked libnats-dev)
endif()
list(JOIN linked ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
include(CPack)
