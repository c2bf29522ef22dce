-- For MAME: types LOAD "", plays the cassette, and later prints the loop count.
manager.machine.natkeyboard:post('J""\n')
manager.machine.cassettes[":cassette"]:play()
watcher = coroutine.create(function()
    emu.wait(54)
    local memory = manager.machine.devices[":maincpu"].spaces["program"]
    print(memory:read_u8(16507) .. " " .. memory:read_u8(16508))
end)
coroutine.resume(watcher)
