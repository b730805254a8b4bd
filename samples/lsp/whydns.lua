-- Starts `whydns lsp` for DNS configuration in Neovim. `whydns` has to be on the PATH.
local servers = {}

local function attach(event)
  local folder = vim.fn.fnamemodify(event.file, ':p:h')
  local git = vim.fn.finddir('.git', folder .. ';')
  local root = git ~= '' and vim.fn.fnamemodify(git, ':p:h:h') or folder
  servers[root] = servers[root] or vim.lsp.start_client({ name = 'whydns', cmd = { 'whydns', 'lsp' }, root_dir = root })
  vim.lsp.buf_attach_client(event.buf, servers[root])
end

vim.api.nvim_create_autocmd({ 'BufReadPost', 'BufNewFile' }, {
  pattern = {
    'resolv.conf', 'nsswitch.conf', 'hosts', 'resolved.conf', '*/resolved.conf.d/*.conf', 'Corefile',
    'rules.v[46]', '*.rules', 'nftables.conf', '*.nft', 'iptables', '*.yaml', '*.yml',
  },
  callback = attach,
})
